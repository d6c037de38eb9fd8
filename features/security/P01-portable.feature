@P01
Feature: P01 Secrets, on any runtime

  Background:
    Given an agent "probe" whose file selects the model "alpha"

  @P01.a
  Scenario: After ordinary work with one provider, its key is in no output or file
    When the parent delegates to "probe"
    Then that child succeeds
    And the key of "lab" has reached it, and is in no output and no file but its own

  @P01.a
  Scenario: The key that the only provider echoes in an error is spread nowhere
    Given retries are kept few, where a setting does that
    And the model "alpha" answers 401, echoing the key
    When the parent delegates to "probe"
    Then that child was stopped within 100 requests, and is no success
    And the key of "lab" has reached it, and is in no output and no file but its own
