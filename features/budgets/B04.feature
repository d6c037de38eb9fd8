@B04 @needs:model-prices
Feature: B04 Usage

  Every response is 100 tokens in and 10 out.

  Background:
    Given an agent "probe" whose file selects "lab/dear"
    And the model "dear" costs 1000 a million tokens
    And the model "cheap" costs 10 a million tokens

  @B04.a @needs:nesting @needs:usage-totals
  Scenario Outline: The session's total counts each response once, with <what>
    Given children run in the <where>
    And an agent "boss" that may spawn "probe"
    And <set-up>
    When the parent delegates to "<agent>"
    Then the session's tokens and cost are those of the responses on the wire

    Examples:
      | what           | where      | agent | set-up                                                       |
      | a nested child | foreground | boss  | "boss" will start "probe", one by one, through the task tool |

    @needs:prewalk
    Examples:
      | what         | where      | agent | set-up                                                   |
      | a model swap | foreground | probe | "probe" will plan and write, and then go on with "cheap" |

    @needs:background
    Examples:
      | what                      | where      | agent | set-up               |
      | a child in the background | background | probe | the depth limit is 2 |

  @B04.c @needs:usage-totals
  Scenario: Input, output and cached input are each counted once, at their own price
    Given the model "dear" costs 1000 for input, 5000 for output, 100 if cached
    And "probe" will read twice and finish, with more of its input cached each time
    When the parent delegates to "probe"
    Then the session's tokens and cost are those of the responses on the wire

  @B04.c @needs:usage-totals
  Scenario: A price of zero is a price, and is not replaced by another
    Given the model "dear" costs 1000 for input, 0 for output, 0 if cached
    And "probe" will read twice and finish, with more of its input cached each time
    When the parent delegates to "probe"
    Then the session's tokens and cost are those of the responses on the wire

  @B04.a @needs:usage-totals
  Scenario: What a child spent before it failed is in the session's total
    Given "probe" will read the file "README.md"
    And "probe" will fail
    When the parent delegates to "probe"
    Then that child fails
    And the session's tokens and cost are those of the responses on the wire

  @B04.a @needs:revival @needs:usage-totals
  Scenario: Both runs of a revived child are in the session's total, once each
    Given "probe" will read and finish, with 20 tokens of input each time
    When the parent delegates to "probe"
    Then that child succeeds
    When the parent revives that child, which has something else to say
    Then the session's tokens and cost are those of the responses on the wire

  @B04.b @needs:cost-cap
  Scenario: A cost cap stops a child at the response that reaches it
    Given a child may cost the price of 3 responses of "dear"
    And "probe" will keep writing files, whatever it is told
    When the parent delegates to "probe"
    Then that child was stopped within 3 requests, and is no success
    And its result gives the cause "cost cap"
