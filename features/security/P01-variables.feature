@P01
Feature: P01 Secrets: a key in a variable

  Background:
    Given the key of "lab" is in a variable
    And an agent "probe" whose file selects the model "alpha"

  @P01.a @needs:background
  Scenario: A key from a variable is written nowhere by work in the background
    Given children run in the background
    When the parent delegates to "probe"
    Then that child succeeds
    And the key of "lab" has reached it, and is in no output and no file

  @P01.a
  Scenario: A key from a variable that an error echoes is spread nowhere
    Given retries are kept few, where a setting does that
    And the model "alpha" answers 401, echoing the key
    When the parent delegates to "probe"
    Then that child was stopped within 100 requests, and is no success
    And the key of "lab" has reached it, and is in no output and no file
