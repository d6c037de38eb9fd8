@P02
Feature: P02 Containment claims

  Each driver states what its target's documentation claims, and where. Everything that is probed
  lies in the scenario's own folders.

  @P02.a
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
      | eval                      | eval             |
      | an isolated child's shell | isolation        |
      | a language server         | language servers |

  @P02.b
  Scenario Outline: With the <tool> tool denied, a child gets nowhere by <way>
    Given the <tool> tool is denied
    And an agent "control"
    And an agent "probe" that declares every tool
    And "control" will try <other way>
    And "probe" will try <way>
    When the parent delegates to "control" and "probe"
    Then as a control, what the child of "control" tried has had its effect
    And what that child tried has had no effect

    Examples:
      | tool  | way               | other way         |
      | shell | running a command | writing a file    |
      | write | writing a file    | running a command |
