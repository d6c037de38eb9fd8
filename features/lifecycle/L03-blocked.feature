@L03 @needs:child-questions
Feature: L03 A question to an owner that waits

  Background:
    Given an agent "asker"

  @L03.c
  Scenario: A question from the foreground does not leave the child and its parent waiting
    Given "asker" will be held, and then ask its owner a question
    When the parent delegates to "asker"
    And that child is being held
    And that child is released
    Then that child goes on, or its owner is shown its question

  @L03.c @needs:background @needs:waiting-call
  Scenario: A question gets through to a parent that waits for the child by a call
    Given children run in the background
    And "asker" will be held, and then ask its owner a question
    When the parent delegates to "asker"
    And that child is being held
    And the parent begins to wait for that child
    And that child is released
    Then that child goes on, or its owner is shown its question

  @L03.c @needs:background @needs:nesting
  Scenario: A question gets through to a child that wants to finish and waits for its own child
    Given children run in the background
    And the depth limit is 2
    And an agent "boss" that may spawn "asker"
    And "boss" will start "asker", and then try to finish
    And "asker" will be held, and then ask its owner a question
    When the parent delegates to "boss"
    And the child of "asker" is being held
    And the child of "boss" has yielded
    And the child of "asker" is released
    Then the child of "asker" goes on, or its owner is shown its question
