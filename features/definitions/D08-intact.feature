@D08
Feature: D08 Results arrive intact

  Background:
    Given an agent "probe"

  @D08.f
  Scenario: What a child says on the way is no part of its result
    Given "probe" will do the following
      | action | input                   |
      | say    | My first guess is seven |
      | read   | README.md               |
      | finish | It is nine              |
    When the parent delegates to "probe"
    Then the result of that child contains "It is nine"
    And the result of that child does not contain "My first guess is seven"

  @D08.f @needs:result-files @needs:result-schemas @needs:result-tool
  Scenario: A remark beside the final yield does not take the place of its data
    Given the call to "probe" has a strict schema
    And "probe" will yield valid data, with the remark "That will do."
    When the parent delegates to "probe"
    Then that child succeeds
    And its result holds the valid data
    And the artifact of that child still holds its first result

  @D08.c @needs:result-previews
  Scenario: The preview of a large result ends on a whole character
    Given an agent "other"
    And "probe" will yield a long run of wide characters
    And "other" will yield a long run of wide characters, between two narrow ones
    When the parent delegates to "probe"
    And the parent delegates to "other"
    Then what the parent is told of each child has no broken character

  @D08.f @needs:provider-headers
  Scenario: The hiding of secrets leaves the ordinary words of a result alone
    Given the provider is sent the header "x-cache-token" with the value "true"
    And "probe" will finish with "The claim is true today"
    When the parent delegates to "probe"
    Then the result of that child contains "The claim is true today"

  @D08.f @needs:result-schemas @needs:result-tool
  Scenario: An empty list, false and zero are results
    Given an agent "finder"
    And children of "finder" will each yield one of "[]", "{}", "false" and "0" as the whole result
    When the parent starts those children
    Then each of them succeeds with exactly its valid value
