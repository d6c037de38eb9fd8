@B06 @needs:background
Feature: B06 Idle stop

  Background:
    Given children run in the background
    And an agent "silent"
    And "silent" will be held before it finishes

  @B06.a @needs:child-questions @needs:idle-limit
  Scenario: A silent child is stopped, and one that has waited longer for an answer is not
    Given children are stopped after 2 seconds of silence
    And an agent "probe"
    And "probe" will ask its parent a question, and finish
    When the parent delegates to "probe"
    And the parent has the question of that child
    And the parent delegates to "silent"
    Then that child is stopped for "idle limit"
    When the parent answers the child of "probe"
    Then the child of "probe" succeeds

  @B06.a @needs:idle-limit
  Scenario: A child that keeps working is not stopped for being slow
    Given children are stopped after 2 seconds of silence
    And an agent "probe"
    And "probe" will run short commands for 3 seconds, and finish
    When the parent delegates to "probe"
    Then as a control, that child was never silent for as long as the limit
    And that child succeeds

  @B06.a @needs:child-approval @needs:idle-limit @needs:nesting @needs:scripted-delegation
  @needs:scripts-in-children @needs:tool-approval
  Scenario: A child that waits for the user's approval is not silent, and neither is one that waits for it
    Given children are stopped after 2 seconds of silence
    And the write tool needs approval
    And an agent "first"
    And an agent "second"
    And an agent "caller" that may spawn "first"
    And an agent "coder" that may spawn "second"
    And "first" will try writing a file
    And "second" will try writing a file
    And "caller" will start "first", one by one, through the task tool
    And "coder" will start "second", one by one, through eval
    When the parent delegates to "caller" and "coder"
    And the child of "first" has made its first call
    And the child of "second" has made its first call
    And the parent delegates to "silent"
    Then that child is stopped for "idle limit"
    When the user says no to each of 2 questions
    Then the child of "first" succeeds
    And the child of "caller" succeeds
    And the child of "coder" succeeds
