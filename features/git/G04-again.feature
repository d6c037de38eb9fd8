@G04 @needs:acceptance-checks @needs:capture-only @needs:integration @needs:isolation
@needs:publishing
Feature: G04 Going on after a push was cut short

  Background:
    Given an agent "probe"
    And the profile is capture only, with a check that passes

  @G04.b
  Scenario: A push that is reported as not done can be made again, and is then done for good
    Given a remote that blocks before it takes a push
    And "probe" will add a file
    When the parent delegates to "probe"
    And that child is integrated
    And a push is started
    And the remote is blocking
    And the target and all that it started are killed
    And a push is started
    Then the push is reported as "not done"
    When the remote refuses every push
    And a push is started
    Then the push is reported as "not done"
    When the remote takes pushes again
    And a push is started
    Then the push is reported as "done"
    When a push is started
    Then the push is reported as "done"
    And the remote has been asked to take 3 pushes, and has the work

  @G04.b
  Scenario: A push that is uncertain is settled once the remote is back, and is not made again
    Given a remote that blocks after it takes a push
    And "probe" will add a file
    When the parent delegates to "probe"
    And that child is integrated
    And a push is started
    And the remote is blocking
    And the target and all that it started are killed
    And the remote goes out of reach
    And a push is started
    Then the push is reported as "uncertain"
    When a push is started
    Then the push is reported as "uncertain"
    When the remote is back in reach
    And a push is started
    Then the push is reported as "done"
    And the remote has had one push, and has the work

  @G04.c
  Scenario: A push that only one of the remote's two addresses takes is not done
    Given a remote
    And the remote has a second address for pushes, which refuses them
    And "probe" will add a file
    When the parent delegates to "probe"
    And that child is integrated
    And a push is started
    Then the push is reported as "not done"
    And the remote has had one push, and has the work

  @G04.b
  Scenario: The first push of a branch is not done if the remote refuses it
    Given a remote
    And the user has run "git switch --quiet --create topic"
    And "probe" will add a file
    When the parent delegates to "probe"
    And that child is integrated
    And the remote refuses every push
    And a push is started
    Then the push is reported as "not done"
