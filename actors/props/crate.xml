<Actor type="Prop" classname="prop_crate">
  <PhysicsComponent Shape="Box" Density="balsa" PhysicsMaterial="Normal">
    <RigidBodyTransform Scale="32 32 32"/>
  </PhysicsComponent>
  <BoxRenderComponent Size="32 32 32" Texture="textures/brushfire/crate"/>
</Actor>
