@B08
Feature: B08 No launch from partial calls

  Background:
    Given an agent "probe"

  @B08.a @needs:batches
  Scenario: A call whose stream is cut, or whose arguments end unfinished, starts nothing
    When the parent streams a whole delegation, and the stream is then cut
    And the parent streams a delegation whose second item breaks off
    And the parent delegates to "probe"
    Then that child is the only one that has made a request

  @B08.a @needs:delegation-approval @needs:tool-approval
  Scenario: A call that the user denies starts nothing
    Given the task tool needs approval
    When the parent delegates to "probe"
    And the user is asked and says no
    And the session is closed
    Then that child has made no request
