@B02
Feature: B02 Wall clock

  Background:
    Given an agent "probe"

  @B02.a @needs:time-limit
  Scenario: A child that finishes in time is left alone
    Given children have a time limit of 60 seconds
    When the parent delegates to "probe"
    Then that child succeeds

  @B02.a @needs:time-limit
  Scenario: The limit ends a child whose provider has stalled
    Given children have a short time limit
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    Then that child is stopped at the time limit
    And its held request is closed

  @B02.a @needs:time-limit
  Scenario: The limit ends a child whose command has stalled
    Given children have a short time limit
    And "probe" will run a command that blocks
    When the parent delegates to "probe"
    And the command has started
    Then that child is stopped at the time limit
    And the command is ended

  @B02.a @needs:time-limit
  Scenario: Activity does not restart the clock
    Given children have a short time limit
    And "probe" will keep running short commands
    When the parent delegates to "probe"
    Then that child is stopped at the time limit
    And as a control, that child made several requests

  @B02.a @needs:child-events @needs:hooks @needs:time-limit
  Scenario: The limit counts set-up
    Given children have a short time limit
    And the probe runs a command that blocks while a child is set up
    When the parent delegates to "probe"
    And the command has started
    Then that child is stopped at the time limit
    And that child has made no request

  @B02.b @needs:background @needs:time-limit
  Scenario: A yield that the provider sends after the limit changes nothing
    Given children run in the background
    And children have a short time limit
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    Then that child is stopped at the time limit
    When that child is released
    And its held request is over
    And the parent takes another turn
    Then no result marks that child as a success

  @B02.b @needs:hooks @needs:result-tool @needs:time-limit
  Scenario: A yield that is still being handled when the limit passes does not make a success
    Given children have a short time limit
    And the probe runs a command that blocks before each yield
    When the parent delegates to "probe"
    And the command has started
    And the time limit has passed
    And the command is released
    Then that child is stopped at the time limit
    And no result marks that child as a success

  @B02.b @needs:result-sections @needs:time-limit
  Scenario: Sections yielded in time do not make a stalled child a success
    Given children have a short time limit
    And "probe" will be held after yielding every section
    When the parent delegates to "probe"
    And that child is being held
    Then that child is stopped at the time limit
    And no result marks that child as a success
