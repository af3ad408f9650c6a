<Actor>
  <RulesComponent title="Litter" description="Crates, balls and barrels lie beside the ammo" default="true"/>
  <Litter props="base:props/crate, base:props/barrel, base:props/ball"/>
</Actor>
