@R09
Feature: R09 Selector grammar, where several readings fit

  @R09.a @needs:effort-suffix @needs:providers @needs:roles @needs:selector-grammar
  Scenario: Of several models or levels that a selector could mean, the closest wins
    Given the models "abroad/lab/twin", "twin", "beta-next" and "beta"
    And the models "omega-20240101", "omega-20250101" and "omega-20230101"
    And the models "dxoxcxk", "dockyard-long" and "dockyard"
    And a model "thinker" with the efforts "minimal", "low", "medium" and "high"
    And these roles
      | role   | selector            |
      | inner  | lab/thinker:minimal |
      | middle | @inner:medium       |
      | a:b    | lab/alpha           |
    And these agents
      | name      | model                  |
      | qualified | lab/twin               |
      | exact     | beta                   |
      | newest    | omega                  |
      | unbroken  | LAB/dock               |
      | stacked   | lab/thinker:medium:low |
      | chained   | @middle:low            |
      | colon     | @a:b                   |
      | automatic | @a:b:auto              |
    When the parent delegates to all of them
    Then the children run as follows
      | agent     | model              | effort |
      | qualified | lab/twin           | -      |
      | exact     | lab/beta           | -      |
      | newest    | lab/omega-20250101 | -      |
      | unbroken  | lab/dockyard-long  | -      |
      | stacked   | lab/thinker        | low    |
      | chained   | lab/thinker        | low    |
      | colon     | lab/alpha          | -      |
      | automatic | lab/alpha          | -      |
