@B04
Feature: B04 What a provider can cache

  Background:
    Given an agent "probe"

  @B04.d @needs:background
  Scenario: The parent's requests begin alike while a child starts, works and reports
    Given children run in the background
    And "probe" will read the file "README.md"
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And the parent takes another turn
    And that child is released
    Then that child succeeds
    When the parent takes another turn
    Then every request of the parent has the same tools and system prompt
    And every request of that child has the same tools and system prompt

  @B04.d @needs:revival
  Scenario: A revived child's requests begin as its earlier ones did
    When the parent delegates to "probe"
    And the parent revives that child
    Then every request of that child has the same tools and system prompt

  @B04.d @needs:resume
  Scenario: The parent's requests begin alike after its session is resumed
    When the parent delegates to "probe"
    And the session is resumed in a new process
    And the parent takes another turn
    Then as a control, the parent's latest request still holds its first prompt
    And every request of the parent has the same tools and system prompt
