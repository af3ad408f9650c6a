<Actor type="Mutator">
  <RulesComponent title="Observe" description="No creature ever notices you"/>
  <Unseen/>
</Actor>
