@D08
Feature: D08 The whole of a result

  Background:
    Given an agent "probe"

  @D08.c @D08.g @needs:result-previews
  Scenario: A preview shows a part of the result and leads to the artifact, which lacks no line
    Given "probe" will hand over 6000 numbered lines
    When the parent delegates to "probe"
    Then the parent is told some of those lines, and where the rest is
    And the artifact has each of those lines, in order

  @D08.h
  Scenario: A short result reaches the parent whole, and so do the last words of a child that only talks
    Given an agent "talker"
    And "probe" will hand over 100 numbered lines
    And "talker" will read, and then only talk, in new words each time
    When the parent delegates to "talker" and "probe"
    Then the parent is told each of those lines, in order
    And the parent is told the last words of the child of "talker"

  @D08.i @needs:agent-schemas @needs:result-schemas
  Scenario: A child is shown the schema that binds it, and not the one that was overridden
    Given an agent "own" whose schema wants the key "from_the_agent"
    And an agent "called" whose schema wants the key "from_the_agent"
    And the call to "called" has a schema that wants the key "from_the_call"
    And "own" will yield only the key "from_the_agent"
    And "called" will yield only the key "from_the_call"
    When the parent delegates to "own" and "called"
    Then the first request of the child of "own" names the key "from_the_agent" and not "from_the_call"
    And the first request of the child of "called" names the key "from_the_call" and not "from_the_agent"
