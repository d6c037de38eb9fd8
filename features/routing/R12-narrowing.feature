@R12 @needs:live-reload
Feature: R12 Live reload of an agent's powers

  @R12.c @needs:agent-tools
  Scenario: An agent whose tools are narrowed has the rest of them, and no others
    Given an agent "probe" that declares every tool
    And an agent "open"
    When the parent delegates to "probe" and "open"
    Then the child of "probe" is offered the tools "read", "write" and "shell"
    When the user narrows the file of "probe" to the tools "read" and "write"
    And the user narrows the file of "open" to the tools "read" and "shell"
    And the parent delegates to "probe" and "open"
    Then of reading, writing and the shell, the child of "probe" is offered just "read" and "write"
    And of reading, writing and the shell, the child of "open" is offered just "read" and "shell"

  @R12.a @needs:nesting @needs:spawn-lists
  Scenario: An agent whose list of agents is narrowed starts the rest of them, and no others
    Given these agents
      | name    |
      | kept    |
      | dropped |
      | stays   |
      | goes    |
    And an agent "boss" that may spawn "kept" and "dropped"
    And an agent "chief" that may spawn "*"
    And "boss" will start "dropped" and "kept", one by one, through the task tool
    And "chief" will start "goes" and "stays", one by one, through the task tool
    When the parent takes another turn
    And the user narrows the file of "boss" to spawning "kept"
    And the user narrows the file of "chief" to spawning "stays"
    And the parent delegates to "boss" and "chief"
    Then the child of "kept" has run
    And the child of "stays" has run
    And the child of "dropped" has made no request
    And the child of "goes" has made no request

  @R12.a @needs:external-children
  Scenario: An agent that is no longer another program runs as an ordinary child
    Given an agent "probe" that is another program
    When the parent takes another turn
    And the user takes the program out of the file of "probe"
    And the parent delegates to "probe"
    Then the program has not been started
    And that child succeeds

  @R12.a @needs:disabled-providers @needs:providers
  Scenario: Children still start once a provider is added beside a disabled one
    Given a model "banned/alpha"
    And the provider "banned" is disabled
    And an agent "probe"
    When the parent takes another turn
    And the user adds the model "fresh/alpha"
    And the parent delegates to "probe"
    Then that child succeeds
