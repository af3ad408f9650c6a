<!-- It explodes when it dies, to the credit of whoever set it off. -->
<Actor type="Prop" classname="prop_barrel">
  <PhysicsComponent Shape="Box" Density="balsa" PhysicsMaterial="PlayDough">
    <RigidBodyTransform Scale="26 26 40"/>
  </PhysicsComponent>
  <BoxRenderComponent Size="26 26 40" Color="#c03020"/>
  <Health initial="30" maximum="30" death_effect="effects/rocket_explosion"/>
  <Splash damage="120" radius="180" on_death="true"/>
</Actor>
