@R25
Feature: R25 Tagged models, in later prompts

  @R25.a @needs:model-tags @needs:resume
  Scenario: A later tag leaves an earlier one's worker alone, and both outlast a restart
    Given the models "alpha" and "beta"
    When the user tags the models "alpha"
    And the user also tags the model "beta"
    And the session is resumed in a new process
    And the parent delegates to the agent of the tag "alpha"
    Then every request of that child asks for "alpha"
    When the parent delegates to the agent of the tag "beta"
    Then every request of that child asks for "beta"

  @R25.a @needs:bundled-worker @needs:model-overrides @needs:model-tags
  Scenario: An override for the general agent does not move a tagged worker
    Given the settings route "task" to the model "beta"
    When the user tags the models "alpha"
    And the parent delegates to the agent of the tag "alpha"
    Then every request of that child asks for "alpha"
    When the parent delegates to "task"
    Then as a control, that child asks for "beta"
