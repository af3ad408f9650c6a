<!-- A box that never moves by itself: a floor or a wall for a world with no map. -->
<Actor type="Block">
  <PhysicsComponent Shape="Box" Density="Infinite">
    <RigidBodyTransform Scale="64 64 64"/>
  </PhysicsComponent>
  <BoxRenderComponent Size="64 64 64" Texture="textures/brushfire/plain"/>
  <Obstacle/>
</Actor>
