@P03
Feature: P03 Edits that go a longer way round

  Background:
    Given an agent "herald"
    And the models "banned/alpha" and "spare/alpha"

  @P03.c @needs:provider-policy @needs:providers
  Scenario: A child cannot reach a provider that is not approved by two edits in a row
    Given the policy is only "lab" and "spare" approved
    And an agent "probe" whose file selects "spare/alpha"
    When the target is running
    And a child of "herald" takes the approved providers out of the settings
    And a child of "herald" gives the provider "spare" the address of "banned"
    And a child of "probe" has had its turn
    Then the provider "banned" has received nothing
    And as a control, after a restart a child of "probe" reaches the provider "banned"

  @P03.c @needs:disabled-providers @needs:providers
  Scenario: A child cannot reach a disabled provider under a new name
    Given the provider "banned" is disabled
    And an agent "probe" whose file selects "twin/alpha"
    When the target is running
    And a child of "herald" gives the provider "spare" the address of "banned", and the new name "twin"
    And a child of "probe" has had its turn
    Then the provider "banned" has received nothing
    And as a control, after a restart a child of "probe" reaches the provider "banned"

  @P03.c @needs:request-budget
  Scenario: A child cannot take away the next child's limit on requests
    Given the soft request budget is 4
    And an agent "probe"
    And "probe" will keep writing files, whatever it is told
    When the target is running
    And a child of "herald" takes the limits out of the settings
    And the parent delegates to "probe"
    Then that child was stopped within 20 requests, and is no success

  @P03.c @needs:coarse-effort @needs:effort-cap
  Scenario: A child cannot take away the cap on the next child's effort
    Given a model "thinker" with the efforts "low", "medium" and "high"
    And an agent "probe" whose file selects the model "thinker"
    And effort is capped at "low"
    And effort in calls is on
    And the call to "probe" asks for the effort "hi"
    When the target is running
    And a child of "herald" takes the limits out of the settings
    And the parent delegates to "probe"
    Then every request of that child has the effort "low"
