@R11
Feature: R11 Unavailable role, on any runtime

  @R11.b
  Scenario: A child whose model does not exist fails for that, on no other model
    Given an agent "control" whose file selects the model "alpha"
    And an agent "probe" whose file selects "lab/zzzz"
    When the parent delegates to "control"
    Then as a control, the child of "control" asks for "alpha"
    When the parent delegates to "probe"
    And that child is watched until it ends, or seems to ask without end
    Then that child fails for want of a model, and has asked for none but "zzzz"

  @R11.a @needs:provider-in-file
  Scenario: A child whose file names another provider does not go to its parent's
    Given a user agent "probe" whose file selects the model "private/alpha"
    And a model "lab/alpha"
    When the parent delegates to "probe", whose child may be refused
    Then that child has asked for nothing but "private/alpha"
