<Actor>
  <RulesComponent title="Vampire" description="Hurting an enemy heals you" default="true"/>
  <Vampire share="0.5" limit="200"/>
</Actor>
