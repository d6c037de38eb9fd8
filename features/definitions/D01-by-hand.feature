@D01
Feature: D01 Agent files that are written by hand

  @D01.a @needs:agent-tools @needs:tool-lines
  Scenario: Comments, quotes and blank lines in a header neither add a tool nor lose one
    Given an agent "listed" that may read and run commands, in a file with a commented list of tools
    And an agent "wordy" that may read and run commands, in a file with a description of several paragraphs
    When the parent delegates to "listed" and "wordy"
    Then the child of "listed" is offered the tools "read" and "shell"
    And the child of "listed" is not offered the tool "write"
    And the child of "wordy" is offered the tools "read" and "shell"
    And the child of "wordy" is not offered the tool "write"

  @D01.a @needs:agent-tools
  Scenario Outline: A file with <oddity> gives just the tools that it lists
    Given an agent "probe" that may read and run commands, in a file with <oddity>
    When the parent delegates to "probe"
    Then that child is offered the tools "read" and "shell"
    And that child is not offered the tool "write"

    Examples:
      | oddity                    |
      | dashes in the description |

    @needs:tool-lines
    Examples:
      | oddity                        |
      | a comment after a quoted tool |

  @D01.b @needs:read-only-agents
  Scenario Outline: An agent that may only read does not write because its file has <flaw>
    Given an agent "control"
    And an agent "probe" that may only read
    And the file of "probe" is saved with <flaw>
    And "control" will try writing a file
    And "probe" will try writing a file
    When the parent delegates to "control"
    And the parent delegates to "probe", whose child may be refused
    Then as a control, what the child of "control" tried has had its effect
    And the file that that child meant to write does not exist

    Examples:
      | flaw                |
      | no header end       |
      | an unclosed bracket |
