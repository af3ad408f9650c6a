<Actor type="Prop" classname="prop_ball">
  <PhysicsComponent Shape="Sphere" Density="balsa" PhysicsMaterial="Bouncy">
    <RigidBodyTransform Scale="24 24 24"/>
  </PhysicsComponent>
  <SphereRenderComponent Radius="12" Color="#4090e0"/>
</Actor>
