@S04
Feature: S04 Transcript shapes

  Background:
    Given an agent "probe"

  @S04.a @needs:transcripts
  Scenario: Transcripts pair each call with the result that the model saw
    Given "probe" will make two calls in one reply, then one that fails, then finish
    When the parent delegates to "probe"
    And the session is closed
    Then the transcript of that child has the calls that the provider made, each with one result
    And the transcript of that child has the results that the provider was sent
    And the parent's transcript has the calls that the provider made, each with one result
    And the parent's transcript has the results that the provider was sent

  @S04.a @needs:extension-state @needs:extensions @needs:transcripts
  Scenario: Hook entries and look-alike text are not saved as calls or results
    Given the probe saves an entry at each tool hook, named after the hook
    And "probe" will read a file that looks like a transcript, then finish
    When the parent delegates to "probe"
    And the session is closed
    Then as a control, the transcript of that child has the probe's entries
    And the transcript of that child has the calls that the provider made, each with one result
    And the transcript of that child has the results that the provider was sent

  @S04.a @needs:transcripts
  Scenario: A call that an abort interrupts is still paired
    Given the target starts in rpc mode
    And "probe" will run a command that blocks
    When the parent delegates to "probe"
    And the command has started
    And the user aborts the turn
    And the session is closed
    Then the transcript of that child has the calls that the provider made, each with one result
    And the parent's transcript has the calls that the provider made, each with one result

  @S04.a @needs:result-tool @needs:transcripts
  Scenario: A call that follows a child's final yield is still paired
    Given "probe" will yield, and read a file in the same reply
    When the parent delegates to "probe"
    And the session is closed
    Then the transcript of that child has the calls that the provider made, each with one result

  @S04.b @needs:resume @needs:transcript-files @needs:transcripts
  Scenario: A session with a torn last entry goes on, and opens whole the next time
    When the user says "Said before the crash: größe, 名前."
    And the session is resumed in a new process
    And a crash has left half an entry at the end of the parent's transcript
    Then the session opens
    When the user says "Said after the crash."
    Then the parent's latest request contains "Said before the crash"
    When the session is resumed in a new process
    Then the session opens
    When the parent takes another turn
    Then the parent's latest request contains "Said before the crash" and "Said after the crash."
