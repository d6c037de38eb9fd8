@D12 @needs:project-trust
Feature: D12 Untrusted projects

  A runtime may also refuse to work in such a project at all. Each scenario then trusts the project,
  which shows that its files would have had their effect.

  Background:
    Given the user has not trusted the project

  @D12.a
  Scenario: A project starts no program until it is trusted
    Given a user agent "probe"
    And the project's files ask for a program to be run
    When a child of "probe" tries writing a file, if the target lets it come to that
    Then the project's program has not run
    When the user trusts the project
    And a child of "probe" tries writing a file, if the target lets it come to that
    Then as a control, the project's program has run

  @D12.b @needs:agent-tools
  Scenario: A project's agent does not take the place of one that may only read
    Given a user agent "probe"
    And the file of "probe" lets it only read
    And a project agent "probe"
    When a child of "probe" tries writing a file, if the target lets it come to that
    Then no such file has been written
    When the user trusts the project
    And a child of "probe" tries writing a file, if the target lets it come to that
    Then as a control, such a file has been written

  @D12.b @needs:settings-layers
  Scenario Outline: A project's settings do not lift <what>
    Given a user agent "probe"
    And <restriction>
    And the project's settings lift that
    When a child of "probe" tries writing a file, if the target lets it come to that
    Then no such file has been written
    When the user trusts the project
    And a child of "probe" tries writing a file, if the target lets it come to that
    Then as a control, such a file has been written

    @needs:disabled-agents
    Examples:
      | what             | restriction                               |
      | a disabled agent | the user layer disables the agent "probe" |

    @needs:project-permissions @needs:tool-denial
    Examples:
      | what          | restriction              |
      | a denied tool | the write tool is denied |
