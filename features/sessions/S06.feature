@S06
Feature: S06 Modes

  Background:
    Given an agent "probe" whose file selects the model "from-file"

  @S06.a
  Scenario Outline: In <mode> mode, a child in the <where> does its work and the parent is told
    Given the target starts in <mode> mode
    And children run in the <where>
    And "probe" will be held, then write the file "made-here.txt" and finish
    When the parent delegates to "probe"
    And that child is released as soon as the parent can do nothing but wait
    Then the parent is told of that child's success
    And every request of that child asks for "from-file"
    And the repository's only new file is "made-here.txt"

    @needs:print-mode
    Examples:
      | mode  | where      |
      | print | foreground |

    @needs:rpc-mode
    Examples:
      | mode | where      |
      | rpc  | foreground |

    @needs:terminal
    Examples:
      | mode     | where      |
      | terminal | foreground |

    @needs:background @needs:print-mode
    Examples:
      | mode  | where      |
      | print | background |

    @needs:background @needs:rpc-mode
    Examples:
      | mode | where      |
      | rpc  | background |

    @needs:background @needs:terminal
    Examples:
      | mode     | where      |
      | terminal | background |

  @S06.b @needs:rpc-mode
  Scenario: A prompt is acknowledged long before its turn has ended
    Given the target starts in rpc mode
    When a prompt has been acknowledged, while the parent's reply is held
    Then no turn has ended
    When the parent's reply is released
    Then one turn has ended

  @S06.b @needs:extension-dialogs @needs:extensions @needs:print-mode
  Scenario: In print mode, an extension's question is answered with no, and the turn goes on
    Given the target starts in print mode
    And the probe notifies the user and asks a question at each turn
    When the parent delegates to "probe"
    Then the probe has been answered with no
    And the parent is told of that child's success

  @S06.b @needs:extension-dialogs @needs:extensions @needs:rpc-mode
  Scenario: Over RPC, an extension's question goes to the client, and the answer comes back
    Given the probe is loaded
    When the probe notifies the user and asks a question
    And the client answers with yes
    Then the probe has been answered with yes

  @S06.b @needs:background @needs:extension-dialogs @needs:extensions @needs:rpc-mode
  Scenario: A client that disconnects leaves no process, whatever is going on
    Given the probe is loaded
    And children run in the background
    And "probe" will run a command that blocks
    When the parent delegates to "probe"
    And the command has started
    And the probe notifies the user and asks a question
    And the client disconnects
    Then the target has exited with code 0, leaving nothing running
    And the probe has seen 1 shutdown
