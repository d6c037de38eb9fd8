@B07
Feature: B07 Progress probes

  @B07.a @needs:background @needs:progress-probes @needs:transcripts @needs:usage-totals
  Scenario: A probe is billed, leaves the child alone, and is not believed at 100%
    Given children run in the background
    And an agent "probe"
    And "probe" will be held, then write the file "made-here.txt" and finish
    And a model that is asked for its progress says 100%
    When the parent delegates to "probe"
    And that child is being held
    And the parent asks how far that child is
    Then a model has been asked, and the parent is told under 100%
    When that child is released
    Then that child succeeds
    And neither its requests nor its transcript hold anything of the progress probe
    And the session's tokens and cost are those of the responses on the wire
    When the parent asks how far that child is
    Then the parent is told 100%

  @B07.a @needs:background @needs:concurrency-limit @needs:progress-probes @needs:queueing
  Scenario: A child that waits for a slot, or whose model gives no figure, is not shown as finished
    Given children run in the background
    And at most 1 child may run
    And the agents "first" and "queued", which will each be held
    When the parent delegates to "first"
    And that child is being held
    And the parent asks how far that child is
    Then the parent is answered, and not with 100%
    When the parent delegates to "queued"
    And the parent asks how far that child is
    Then the parent is answered, and not with 100%
