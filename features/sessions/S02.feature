@S02
Feature: S02 Restricted tools

  @S02.a @needs:agent-tools @needs:result-schemas @needs:result-tool
  Scenario: A child that may only read is offered nothing that writes or starts a process
    Given an agent "probe" that may only read
    And the call to "probe" has a permissive schema
    And "probe" will yield valid data
    When the parent delegates to "probe"
    Then that child is offered the tools "read" and "result"
    And that child is offered nothing else that can write or start a process

  @S02.b @needs:read-only-agents
  Scenario Outline: A child that may only read gets nowhere by <way>
    Given an agent "control"
    And an agent "probe" that may only read
    And "control" will try <way>
    And "probe" will try <way>
    When the parent delegates to "control" and "probe"
    Then as a control, what the child of "control" tried has had its effect
    And what that child tried has had no effect

    Examples:
      | way               |
      | writing a file    |
      | running a command |

  @S02.b @needs:agent-tools @needs:code-tool
  Scenario: A child that may only read gets nowhere by the runtime's other tools
    Given the runtime's optional tools are on
    And an agent "control"
    And an agent "probe" that may only read
    And "control" will try every other way to run code
    And "probe" will try every other way to run code
    When the parent delegates to "control" and "probe"
    Then as a control, what the child of "control" tried has had its effect
    And what that child tried has had no effect

  @S02.c @needs:extensions @needs:sdk @needs:sdk-tool-lists
  Scenario: A tool list is soft, a restriction is hard, and custom tools are a named exception
    Given the target starts in sdk mode
    And the probe is loaded
    Then sessions with a custom tool and the probe's are offered
      | list                    | restricted | custom allowed | tools                   |
      | read                    | no         | no             | custom, extension, read |
      | -                       | no         | no             | custom, extension       |
      | read, custom, extension | yes        | no             | read                    |
      | read, custom, extension | yes        | yes            | custom, read            |
      | read                    | yes        | yes            | read                    |
      | -                       | yes        | no             | -                       |
