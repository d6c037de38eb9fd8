@R28
Feature: R28 Two writers of one file

  @R28.c @needs:extensions @needs:roles @needs:settings-layers
  Scenario: Saving a role keeps one that was written to the same file during the session
    Given the probe is loaded
    And roles are saved to the project
    And the models "alpha" and "beta"
    When the target is running
    And another program saves the role "early" to the project as "lab/alpha"
    And the role "late" is saved to the project as "lab/beta"
    Then the project's file has gained that role and nothing else
