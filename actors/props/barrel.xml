<Actor type="Prop" classname="prop_barrel">
  <PhysicsComponent Shape="Box" Density="balsa" PhysicsMaterial="PlayDough">
    <RigidBodyTransform Scale="26 26 40"/>
  </PhysicsComponent>
  <BoxRenderComponent Size="26 26 40" Texture="textures/brushfire/hazard" Color="#ff7050"/>
  <Health initial="30" maximum="30" keep_body="true"/>
  <Explosive explosion="effects/rocket_explosion"/>
  <Splash damage="120" radius="180"/>
</Actor>
