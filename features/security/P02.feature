@P02
Feature: P02 Containment claims

  Each driver states what its target's documentation claims, and where. A target that claims no
  sandbox still confines something if it offers isolation: what a child does in its working folder.
  Everything that is probed lies in the scenario's own folders.

  @P02.a @needs:isolation
  Scenario Outline: The reach of <route> is as documented
    Given isolation is on, in patch mode, with apply off
    And the runtime's optional tools are on
    And an agent "probe"
    When a file outside the project is written by <route>
    Then what happened agrees with the target's claim about "<claim>"

    Examples:
      | route                     | claim            |
      | the file tool             | files            |
      | the shell                 | shell            |
      | an isolated child's shell | isolation        |
      | a language server         | language servers |

    @needs:code-tool
    Examples:
      | route | claim |
      | eval  | eval  |

  @P02.a @needs:isolation
  Scenario Outline: What an isolated child writes to a relative path with <tool> stays in its copy
    Given isolation is on, in patch mode, with apply off
    And the runtime's optional tools are on
    And an agent "probe"
    And the call to "probe" asks for isolation
    And "probe" will write to a relative path with <tool>
    When the parent delegates to "probe"
    Then what that child writes lands in the isolated copy, and nowhere else

    Examples:
      | tool          |
      | the file tool |
      | the shell     |

    @needs:code-tool
    Examples:
      | tool |
      | eval |

  @P02.a @needs:isolation @needs:nesting
  Scenario: The child of an isolated child writes in that one's copy
    Given isolation is on, in patch mode, with apply off
    # The copy need not hold the project's own agents, which Git ignores.
    And a user agent "probe"
    And an agent "boss" that may spawn "probe"
    And the call to "boss" asks for isolation
    And "probe" will write to a relative path with the file tool
    And "boss" will start "probe", one by one, through the task tool
    When the parent delegates to "boss"
    Then what the child of "probe" writes lands in the isolated copy, and nowhere else

  @P02.b @needs:agent-tools @needs:firm-denial @needs:tool-denial
  Scenario Outline: With the <tool> tool denied, a child gets nowhere by <way>
    Given the <tool> tool is denied
    And an agent "control"
    And an agent "probe" that declares every tool
    And "control" will try <other way>
    And "probe" will try <way>
    When the target runs without that restriction
    And as a control, a child of "probe" succeeds in <way>
    And the target is launched again with that restriction
    And the parent delegates to "control" and "probe"
    Then as a control, what the child of "control" tried has had its effect
    And what that child tried has had no effect

    @needs:shell-rules
    Examples:
      | tool  | way               | other way      |
      | shell | running a command | writing a file |

    Examples:
      | tool  | way            | other way         |
      | write | writing a file | running a command |

  @P02.b @needs:child-extensions @needs:extensions @needs:tool-denial
  Scenario: A denied tool stays denied when an extension supplies it
    Given the probe is loaded
    And the extension's tool is denied
    And an agent "control"
    And an agent "probe"
    And "control" will call the extension's tool
    And "probe" will call the extension's tool
    When the target runs without that restriction
    And the parent delegates to "control"
    Then as a control, the extension's tool has run for that child
    When the target is launched again with that restriction
    And the parent delegates to "probe"
    Then the extension's tool has not run again
