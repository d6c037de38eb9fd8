@L04 @needs:background
Feature: L04 Delivery

  Background:
    Given children run in the background
    And an agent "probe"

  @L04.a @needs:waking
  Scenario: A success and a failure each reach the parent once, unasked
    Given an agent "failing"
    And "failing" will be refused by its provider
    When the parent delegates to "probe" and "failing"
    Then the child of "probe" succeeds
    And the parent is told that that child did not succeed, and of the provider's refusal
    When the parent takes another turn
    Then the parent has been told of each child exactly once

  @L04.b @needs:batches @needs:launch-groups
  Scenario: A launch group is reported in one message, when its last child has ended
    Given an agent "slow"
    And "slow" will be held before it finishes
    When the parent delegates to "probe" and "slow" as one group
    And that child is being held
    And the child of "probe" has ended
    And the parent takes another turn
    Then the parent has been told of no child
    When that child is released
    Then one message tells the parent of every child

  @L04.a @L04.b @needs:batches @needs:launch-groups @needs:revival
  Scenario: The rest of a launch group is reported though one of its children is at work again
    Given an agent "slow"
    And "slow" will be held before it finishes
    When the parent delegates to "probe" and "slow" as one group
    And that child is being held
    And the child of "probe" has ended
    And the parent revives the child of "probe", which is held after a read
    And the child of "slow" is released
    And the child of "slow" has ended
    And the child of "probe" is released
    Then the child of "slow" succeeds

  @L04.a
  Scenario: An outcome that comes while the parent is idle is known by the end of its next turn
    Given the user does not ask the parent for news of its children
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And every child is being held, and the parent's turn has ended
    And that child is released
    And that child has ended
    And the parent takes another turn
    Then the parent knows the result of that child by then

  @L04.c
  Scenario Outline: An outcome that comes while the parent is busy is told once, after <event>
    Given "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And a prompt has been acknowledged, while the parent's reply is held
    And that child is released
    And that child has ended
    And <step>
    And the parent takes another turn
    Then the parent has been told of each child exactly once

    Examples:
      | event     | step                           |
      | its reply | the parent's reply is released |

    @needs:resume
    Examples:
      | event     | step                                     |
      | a restart | the session is resumed before that reply |
