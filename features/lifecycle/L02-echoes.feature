@L02
Feature: L02 Finished children

  @L02.c @needs:peer-messages @needs:revival
  Scenario: One message between two finished children does not set off an endless exchange
    Given an agent "first"
    And an agent "second"
    When the parent delegates to "first" and "second"
    And the parent revives the child of "first", which writes to the child of "second"
    Then the children come to rest, though each answers whatever it is told
