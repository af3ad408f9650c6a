<Actor type="Prop">
  <PhysicsComponent Shape="Box" Density="oak" Surface="wood">
    <RigidBodyTransform Scale="40 96 6"/>
  </PhysicsComponent>
  <BoxRenderComponent Size="40 96 6" Texture="textures/brushfire/crate"/>
</Actor>
