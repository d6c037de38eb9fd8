@L07
Feature: L07 A child whose saved history is gone

  @L07.d @needs:background @needs:resume @needs:revival @needs:transcript-files @needs:transcripts
  Scenario Outline: A child whose transcript is <fate> is not revived blank, and its sibling revives
    Given children run in the background
    And an agent "probe"
    And an agent "sibling"
    When the parent delegates to "probe" and "sibling"
    Then the child of "probe" succeeds
    And the child of "sibling" succeeds
    When the session is resumed in a new process
    And the saved transcript of the child of "probe" is <fate>
    And the parent sends a message to each child that has finished, one after the other
    Then the child of "sibling" goes on with its history
    And the child of "probe" does not go on without its history

    Examples:
      | fate                   |
      | deleted                |
      | overwritten with zeros |
