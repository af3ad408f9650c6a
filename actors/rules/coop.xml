<Actor extends="rules/campaign">
  <RulesComponent title="Co-op" description="A campaign in which the dead come back at the last checkpoint"/>
  <Campaign loads="false"/>
</Actor>
