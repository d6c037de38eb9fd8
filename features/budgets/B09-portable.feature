@B09
Feature: B09 One fault of a provider, under the runtime's own limit on retries

  Background:
    Given an agent "probe"

  @B09.a
  Scenario Outline: With retries left alone, <fault> makes no empty success
    Given "probe" will meet <fault> once, and then finish
    When the parent delegates to "probe"
    Then that child has its own result, or has failed with an error

    Examples:
      | fault             |
      | a malformed chunk |
      | an empty reply    |
