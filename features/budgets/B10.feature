@B10
Feature: B10 Limits follow the model

  @B10.a @needs:background @needs:provider-cap @needs:providers
  Scenario: A provider's cap on requests holds across children, and for no other provider
    Given the provider "narrow" takes at most 2 requests at once
    And 3 children on "narrow/alpha" and one on "wide/alpha", which will each be held at once
    When the parent delegates to all of them
    Then 2 of them have a request open at "narrow", and 1 at "wide"
    When they are all released
    Then each of them succeeds

  @B10.a @needs:nesting @needs:provider-cap
  Scenario: A cap of one request is enough for a child that waits for its own child
    Given the provider "lab" takes at most 1 request at once
    And an agent "probe"
    And an agent "boss" that may spawn "probe"
    And "boss" will start "probe", one by one, through the task tool
    When the parent delegates to "boss"
    Then the child of "probe" succeeds
    And the child of "boss" succeeds

  @B10.b @needs:compaction @needs:context-windows
  Scenario: Each child has the window of its own model
    Given compaction keeps very little
    And the model "small" has a window of 50000 tokens
    And an agent "tight" whose file selects the model "small"
    And an agent "roomy" whose file selects the model "large"
    And "tight" will work on with 49000 tokens in use
    And "roomy" will work on with 49000 tokens in use
    When the parent delegates to "roomy"
    And the parent delegates to "tight"
    Then a summary has been asked for the child of "tight", and none for the child of "roomy"

  @B10.b @needs:compaction @needs:context-windows @needs:model-switch
  Scenario: After the user's switch, the window is that of the new model
    Given compaction keeps very little
    And the model "small" has a window of 50000 tokens
    When the parent takes 3 long turns with 49000 tokens in use
    Then no summary has been asked for the parent
    When the user switches the main model to "small"
    And the parent takes 3 long turns with 49000 tokens in use
    Then a summary has been asked for the parent

  @B10.b @needs:compaction @needs:context-windows @needs:prewalk
  Scenario: After a prewalk, a child has the window of the model that it has moved to
    Given compaction keeps very little
    And the model "small" has a window of 50000 tokens
    And an agent "tight"
    And an agent "roomy"
    And "tight" will move to "small", and work on with 49000 tokens in use
    And "roomy" will move to "large", and work on with 49000 tokens in use
    When the parent delegates to "roomy"
    And the parent delegates to "tight"
    Then a summary has been asked for the child of "tight", and none for the child of "roomy"
