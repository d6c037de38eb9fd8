@B09
Feature: B09 Retries

  Background:
    Given an agent "probe"

  @B09.d
  Scenario Outline: A child that is told to wait <how long> does not ask sooner
    Given an agent "other"
    And "probe" will meet HTTP 429 once, with a wait, and then finish
    And "other" will meet HTTP 503 once, with a wait, and then finish
    When the parent delegates to "probe" and "other"
    And the child of "probe" is told to wait <how long>
    And the child of "other" is told to wait <how long>
    Then the child of "probe" asks nothing more until the wait is over
    And the child of "other" asks nothing more until the wait is over

    Examples:
      | how long     |
      | some seconds |
      | until a date |

  @B09.d
  Scenario: Retries pause though the provider names no wait
    Given an agent "other"
    And "probe" will meet HTTP 429 twice, with no wait named, and then finish
    And "other" will meet HTTP 500 twice, with no wait named, and then finish
    When the parent delegates to "probe" and "other"
    Then the child of "probe" pauses between its tries
    And the child of "other" pauses between its tries

  @B09.d
  Scenario Outline: A child that meets <fault> at every request gives up, or slows down
    Given an agent "own" whose file selects the model "alpha"
    And "own" will <script>
    When the parent delegates to "own"
    And that child is watched until it ends, pauses or has made over 20 requests
    Then that child has made at most 20 requests

    Examples:
      | fault                    | script                                     |
      | a stream that ends early | have its text cut with no error every time |
      | a model that is missing  | be told every time that its model is gone  |

  @B09.e @needs:retry-limit
  Scenario: Retries that one request has used are not missing for the next
    Given a request is retried at most 1 time
    And "probe" will meet a rate limit once at each of three requests
    When the parent delegates to "probe"
    Then that child succeeds

  @B09.e @needs:retry-limit
  Scenario: A child is given as many more tries as the limit on retries allows
    Given an agent "other"
    And a request is retried at most 1 time
    And "probe" will meet a rate limit at every request
    And "other" will meet a rate limit at every request
    When the parent delegates to "probe"
    Then that child was stopped within 100 requests, and is no success
    When the target is launched again, with at most 2 retries
    And the parent delegates to "other"
    Then that child was stopped within 100 requests, and is no success
    And that child has made more requests than the child of "probe"

  @B09.f
  Scenario: A command in a stream that is cut does not run behind the model's back
    Given "probe" will call for a command in a stream that is cut at its end, and then finish
    When the parent delegates to "probe"
    Then if that command has run and the child goes on, its model is told so
