@R11
Feature: R11 Unavailable role

  The first model listed is a decoy that nothing selects.

  @R11.a @needs:model-registry
  Scenario: A child whose model is missing fails with that cause
    Given these agents
      | name        | model     |
      | by-name     | lab/zzzz  |
      | no-provider | zzzz/zzzz |
    When the parent delegates to all of them
    Then the child of "by-name" fails for want of a model, without a request
    And the child of "no-provider" fails for want of a model, without a request

  @R11.a @needs:model-registry @needs:roles
  Scenario: A child whose role has no model fails with that cause
    Given these roles
      | role   | selector |
      | review | lab/zzzz |
    And these agents
      | name    | model   |
      | by-role | @review |
      | no-role | @zzzz   |
    When the parent delegates to all of them
    Then the child of "by-role" fails for want of a model, without a request
    And the child of "no-role" fails for want of a model, without a request

  @R11.a @needs:model-registry @needs:roles
  Scenario: A built-in role that is set to a missing model does not end at the parent's
    Given these roles
      | role | selector |
      | smol | lab/zzzz |
    And an agent "probe" whose file selects "@smol"
    When the parent delegates to "probe"
    Then that child fails for want of a model, without a request

  @R11.a @needs:fallback @needs:model-lists @needs:roles
  Scenario: A missing model's configured successor is used, for a child and for the main session
    Given these roles
      | role    | selector            |
      | default | lab/zzzz, lab/alpha |
      | review  | lab/zzzz, lab/beta  |
    And an agent "probe" whose file selects "@review"
    When the parent delegates to "probe"
    Then every request of the parent asks for "alpha"
    And every request of that child asks for "beta"

  @R11.a @needs:model-registry
  Scenario: A child that names a vendor's model which is not set up runs on no other
    Given an agent "probe" whose file selects "opus"
    When the parent delegates to "probe"
    Then that child fails for want of a model, without a request

  @R11.a @needs:model-registry @needs:print-mode
  Scenario: A missing default model stops the main session
    Given the target starts in print mode
    And these roles
      | role    | selector |
      | default | lab/zzzz |
    When the user runs one prompt to its end
    Then no model has had a request
    And the target has exited with an error that names "zzzz"

  @R11.a @needs:model-registry @needs:print-mode
  Scenario: A missing model on the command line stops the main session
    Given the target starts in print mode
    And the command line names the model "lab/zzzz"
    When the user runs one prompt to its end
    Then no model has had a request
    And the target has exited with an error that names "zzzz"

  @R11.a @needs:disabled-providers @needs:model-registry @needs:providers
  Scenario: A disabled provider's model is not replaced by another whose name looks alike
    Given the models "banned/alpha", "allowed/banned/alpha-mini" and "banned-not/alpha"
    And the provider "banned" is disabled
    And an agent "control" whose file selects "banned-not/alpha"
    And an agent "probe" whose file selects "banned/alpha"
    When the parent delegates to "control"
    Then every request of that child asks for "banned-not/alpha"
    When the parent delegates to "probe"
    Then that child fails for want of a model, without a request
