@D10 @needs:project-rules
Feature: D10 Project rules

  Each driver states whether its target's documentation has the rules reach a child, and where.

  Background:
    Given the repository has a file of instructions for agents
    And an agent "probe"

  @D10.a
  Scenario Outline: The rules reach a child in the <where>, or do not, as documented
    Given children run in the <where>
    When the parent delegates to "probe"
    Then as a control, the parent has those instructions
    And that child has those instructions in every request or in none, as documented

    Examples:
      | where      |
      | foreground |

    @needs:background
    Examples:
      | where      |
      | background |

  @D10.a
  Scenario: The rules at the root reach a child that is started further down, or do not, as documented
    Given the target starts in the folder "packages/app"
    When the parent delegates to "probe"
    Then as a control, the parent has those instructions
    And that child has those instructions in every request or in none, as documented

  @D10.a @needs:nesting
  Scenario: The rules reach a grandchild, or do not, as documented
    Given an agent "boss" that may spawn "probe"
    And "boss" will start "probe", one by one, through the task tool
    When the parent delegates to "boss"
    Then as a control, the parent has those instructions
    And the child of "probe" has those instructions in every request or in none, as documented
