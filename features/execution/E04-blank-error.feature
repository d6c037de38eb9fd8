@E04
Feature: E04 Optional fields that a model fills in

  @E04.a @needs:giving-up @needs:result-schemas
  Scenario: An empty error beside valid data does not spoil the result
    Given an agent "probe"
    And the call to "probe" has a strict schema
    And "probe" will keep yielding valid data beside an empty error
    When the parent delegates to "probe"
    Then that child succeeds
    And its result holds the valid data
