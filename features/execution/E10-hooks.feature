@E10
Feature: E10 Hooks in children

  @E10.c @needs:agent-tools @needs:extension-state @needs:revival @needs:transcripts
  Scenario: A child that may only read has its calls hooked, before and after a revival
    Given an agent "reader" that may only read
    And the probe saves an entry at each tool hook, named after the hook
    When the parent delegates to "reader"
    Then the probe's hook has run for more calls of that child
    When the session is resumed in a new process
    And the parent revives that child
    Then the probe's hook has run for more calls of that child
