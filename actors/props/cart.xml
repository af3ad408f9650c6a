<!-- The Vehicle sets its velocity, so it has no speed or friction of its own. -->
<Actor type="Vehicle" classname="prop_cart">
  <PhysicsComponent Shape="Controller">
    <RigidBodyTransform Position="0 0 -12" Scale="64 64 24"/>
  </PhysicsComponent>
  <MovementComponent speed="0" friction="0" round_velocity="false" ladder_speed="0"/>
  <MeshRenderComponent Mesh="models/brushfire/cart.md3" Shadow="true"/>
  <Vehicle seat="0 0 25"/>
  <Usable/>
</Actor>
