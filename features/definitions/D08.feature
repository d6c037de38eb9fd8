@D08
Feature: D08 Results and artifacts

  Background:
    Given an agent "probe"

  @D08.a @needs:agent-schemas @needs:result-schemas @needs:sdk @needs:session-schemas
  Scenario: The call's schema beats the agent's, which beats the session's
    Given the target starts in sdk mode
    And an agent "own" whose schema wants the key "agent"
    And an agent "called" whose schema wants the key "agent"
    And the call to "called" has a schema that wants the key "call"
    When the session "one" is opened with a schema that wants the key "session"
    And the parent delegates to "probe", "own" and "called", which each yield only the key it should need
    Then each is asked once, and its data is marked valid

  @D08.a @needs:agent-schemas @needs:result-schemas
  Scenario: An agent's schema binds its child, unless the call has one
    Given an agent "own" whose schema wants the key "agent"
    And an agent "called" whose schema wants the key "agent"
    And the call to "called" has a strict schema
    And "own" will yield only the key "agent"
    And "called" will yield valid data
    When the parent delegates to "own" and "called"
    Then each is asked once, and its data is marked valid

  @D08.b @needs:result-schemas @needs:result-sections
  Scenario: Sections add up to the result
    Given the call to "probe" has a strict schema
    And "probe" will yield every section, and then finish with no more data
    When the parent delegates to "probe"
    Then that child succeeds
    And its result holds the valid data

  @D08.c @needs:result-files
  Scenario: A large result is a short preview, and whole in its artifact
    Given "probe" will yield 200000 characters
    When the parent delegates to "probe"
    Then the parent is sent under 20000 characters of it, and the artifact has both its ends

  @D08.c @needs:result-previews
  Scenario: The preview of a very large result is a small part of it
    Given "probe" will yield 400000 characters
    When the parent delegates to "probe"
    Then the parent is sent under 100000 characters of it, and the artifact has both its ends

  @D08.d @needs:child-names @needs:result-files @needs:resume
  Scenario: One name, used three times and across a restart, makes three children
    When the parent delegates to "probe" under the name "Twin"
    And the parent delegates to "probe" under the name "Twin"
    And the session is resumed in a new process
    And the parent delegates to "probe" under the name "Twin"
    Then their ids differ, and each artifact holds its own child's result

  @D08.d @needs:child-names @needs:clearing @needs:result-files @needs:resume
  Scenario: The id of a child that was cleared is not given out again, even after a restart
    When the parent delegates to "probe" under the name "Twin"
    And the parent clears its children
    And the parent delegates to "probe" under the name "twin"
    And the parent clears its children
    And the session is resumed in a new process
    And the parent delegates to "probe" under the name "Twin"
    Then their ids differ, and each artifact holds its own child's result

  @D08.e @needs:background @needs:nesting @needs:status-events
  Scenario: A child's yield waits for the child that it left in the background
    Given children run in the background
    And an agent "boss" that may spawn "probe"
    And "probe" will be held before it finishes
    And "boss" will start "probe", and yield until that is accepted
    When the parent delegates to "boss"
    And the child of "probe" is being held
    And the child of "boss" has yielded
    And the parent takes another turn
    Then the runtime has announced no end of the child of "boss"
    When the child of "probe" is released
    Then the child of "boss" succeeds
    And the result of the child of "probe" goes to the child of "boss" alone
