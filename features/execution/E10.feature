@E10
Feature: E10 Visible events

  @E10.a @needs:child-events @needs:hooks
  Scenario Outline: An extension sees a child in the <where> start, progress and <end>
    Given the probe is loaded
    And children run in the <where>
    And an agent "probe"
    And "probe" will run a command that blocks, and then <ending>
    When the parent delegates to "probe"
    And the command has started
    Then the probe has seen that child start and make progress, and no end
    When the command is released
    Then the probe has seen one end of that child, as <state>, after all that

    Examples:
      | where      | end     | ending | state     |
      | foreground | succeed | finish | succeeded |

    @needs:background
    Examples:
      | where      | end  | ending     | state  |
      | background | fail | be refused | failed |
