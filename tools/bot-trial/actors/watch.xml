<Actor type="Mutator">
  <RulesComponent title="Watch for stuck bots" default="true"/>
  <Watch/>
</Actor>
