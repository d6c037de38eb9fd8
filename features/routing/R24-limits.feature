@R24 @needs:advisor
Feature: R24 An advisor's limits

  Background:
    Given these agents
      | name  | advisor   |
      | probe | lab/alpha |
    And each of them will read, and be held before it finishes

  @R24.e @needs:agent-tools
  Scenario: The advisor of a child that may only read cannot write or run a command
    Given the file of "probe" lets it only read
    And the advisor of "probe" will try writing a file and running a command
    When the parent delegates to "probe"
    And that child is being held
    Then what that child's advisor tried has had no effect, though the parent can do the same

  @R24.f
  Scenario: An advisor that meets a rate limit once is asked again
    Given the advisor of "probe" will meet a rate limit once
    When the parent delegates to "probe"
    And that child is being held
    Then that child's advisor is asked again
