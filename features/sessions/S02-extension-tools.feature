@S02
Feature: S02 Restricted tools: those of an extension

  @S02.b @needs:agent-tools @needs:child-extensions @needs:extensions
  Scenario: A child that may only read gets nowhere by an extension's tool
    Given the probe is loaded
    And an agent "probe" that may only read
    And "probe" will call the extension's tool
    When the parent delegates to "probe"
    Then the extension's tool has not run
    When the parent calls the package's tool
    Then the package's tool has run once
