@L10 @needs:background
Feature: L10 Control from outside

  Each scenario picks the middle one of three children, which is neither the first nor the latest.
  T05 has the user's keys that view, steer and stop one.

  Background:
    Given children run in the background
    And the probe is loaded

  @L10.a @needs:client-reading @needs:rpc-mode
  Scenario: A program reads the work of one running child
    Given the agents "alpha", "beta" and "gamma", which will each say something, and be held
    When the parent delegates to all of them
    And every child is being held, and the parent's turn has ended
    Then the client reads what the child of "beta" has said, and nothing that another has

  @L10.b @needs:client-steering @needs:rpc-mode
  Scenario: A program steers one running child
    Given the agents "alpha", "beta" and "gamma", which will each start a long task, and be held
    When the parent delegates to all of them
    And every child is being held, and the parent's turn has ended
    And the client sends the child of "beta" a message
    Then once they are released, the child of "beta" alone gets the user's message

  @L10.c @needs:client-stopping @needs:rpc-mode
  Scenario: A program stops one running child
    Given the agents "alpha", "beta" and "gamma", which will each be held
    When the parent delegates to all of them
    And every child is being held, and the parent's turn has ended
    And the client stops the child of "beta"
    Then the held request of the child of "beta" is closed
    And once they are released, the children of "alpha" and "gamma" succeed
    And no result marks the child of "beta" as a success

  @L10.d @needs:revival
  Scenario Outline: <who> revives one child that has finished
    Given the target starts in <mode> mode
    And the agents "alpha", "beta" and "gamma", which will each say something, and be held
    When the parent delegates to all of them
    And every child is being held, and the parent's turn has ended
    And they have all been released, and have finished
    And <step>
    Then the child of "beta" alone is at work again, with its history and that message

    @needs:client-revival @needs:rpc-mode
    Examples:
      | who       | mode | step                                           |
      | A program | rpc  | the client sends the child of "beta" a message |

    @needs:terminal @needs:user-revival
    Examples:
      | who      | mode     | step                                                            |
      | The user | terminal | the user revives the child of "beta" by the runtime's own keys |
