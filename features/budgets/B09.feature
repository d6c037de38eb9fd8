@B09 @needs:retry-limit
Feature: B09 Provider faults

  Background:
    Given an agent "probe"
    And a request is retried at most 1 time

  @B09.a
  Scenario Outline: A child whose provider gives <fault> once recovers or fails, and is no empty success
    Given "probe" will meet <fault> once, and then finish
    When the parent delegates to "probe"
    Then that child has its own result, or has failed with an error

    Examples:
      | fault             |
      | a rate limit      |
      | a cut stream      |
      | a malformed chunk |
      | an empty reply    |

  @B09.a
  Scenario Outline: A child whose provider always gives <fault> fails in the end
    Given "probe" will meet <fault> at every request
    When the parent delegates to "probe"
    Then that child was stopped within 100 requests, and is no success

    Examples:
      | fault             |
      | a rate limit      |
      | a cut stream      |
      | a malformed chunk |

  @B09.a
  Scenario Outline: Text whose stream ends early with no error, <how often>, is not passed off as a result
    Given "probe" will have its text cut with no error <when>
    When the parent delegates to "probe"
    Then that child has a whole result, or has failed, or is marked as cut

    Examples:
      | how often  | when                  |
      | once       | once, and then finish |
      | every time | every time            |

  @B09.b
  Scenario: A child that recovers from a failed call succeeds
    Given "probe" will make two calls in one reply, then one that fails, then finish
    When the parent delegates to "probe"
    Then that child succeeds
