@L07
Feature: L07 Parking

  Background:
    Given idle children are parked at once

  @L07.a @needs:agent-tools @needs:live-reload @needs:model-overrides @needs:parking @needs:revival
  Scenario: A parked child revives with its history, its model and its tools
    Given an agent "probe" that may only read
    And the settings route "probe" to the model "alpha"
    When the parent delegates to "probe"
    And that child is parked
    And the settings of single agents are removed
    And the parent sends that child a message
    Then that child is revived, with its history and the message
    And every request of that child asks for "alpha"
    And that child is offered nothing else that can write or start a process

  @L07.b @needs:parking @needs:revival
  Scenario: Two messages at once revive one child
    Given an agent "probe"
    When the parent delegates to "probe"
    And that child is parked
    And the parent sends that child two messages in one reply
    Then one conversation of that child has had both, once each

  @L07.c @needs:background @needs:cancelling @needs:final-cancel @needs:resume @needs:revival
  Scenario: A cancelled child stays dead, even in a later process
    Given children run in the background
    And an agent "probe"
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And the parent cancels that child
    And the session is resumed in a new process
    And the parent sends that child a message
    Then the message to that child was refused, and it has made no further request
